"""One DynamoDB table, in plain values. Every read of the table itself is consistent."""

import time
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from konkyo.base.errors import Unavailable
from konkyo.storage.aws.clients import Clients, translated

Row = dict[str, Any]
Statement = dict[str, Any]

PAGE = 100
"""Also the most keys that one BatchGetItem takes."""
BATCH_ATTEMPTS = 8
MAX_KEY_BYTES = 1024


def typed(value: str | int | bytes) -> dict[str, str | bytes]:
    if isinstance(value, int):
        return {"N": str(value)}
    return {"S": value} if isinstance(value, str) else {"B": value}


def encode(row: Mapping[str, Any]) -> Row:
    return {name: typed(value) for name, value in row.items()}


def decode(item: Mapping[str, Any]) -> Row:
    return {
        name: int(value) if kind == "N" and value.isdigit() else value
        for name, attribute in item.items()
        for kind, value in attribute.items()
    }


class Table:
    def __init__(self, clients: Clients, name: str) -> None:
        self._clients = clients
        self._name = name

    def get(self, **key: str | int) -> Row | None:
        # DynamoDB calls such a key invalid. To a caller it is only absent.
        if not all(0 < len(str(part).encode()) <= MAX_KEY_BYTES for part in key.values()):
            return None
        item = self._call("get_item", TableName=self._name, Key=encode(key), ConsistentRead=True).get("Item")
        return decode(item) if item else None

    def get_many(self, keys: Sequence[Row]) -> list[Row]:
        """Those of at most PAGE keys that exist, in no order."""
        rows: list[Row] = []
        wanted = {self._name: {"Keys": list(map(encode, keys)), "ConsistentRead": True}} if keys else None
        fruitless = 0
        while wanted:
            response = self._call("batch_get_item", RequestItems=wanted)
            items = response["Responses"].get(self._name, [])
            rows += map(decode, items)
            if (wanted := response.get("UnprocessedKeys")) and not items:
                if (fruitless := fruitless + 1) == BATCH_ATTEMPTS:
                    raise Unavailable("DynamoDB is throttling reads.")
                time.sleep(0.01 * 2**fruitless)
        return rows

    def pages(
        self,
        partition: tuple[str, str],
        bound: tuple[str, str, *tuple[str | int, ...]] | None = None,
        index: str | None = None,
        size: int = PAGE,
    ) -> Iterator[list[Row]]:
        """A partition's rows where `bound`, such as ("seq", ">", 3), holds. An index is read from its end."""
        condition, names, values = "#p = :p", {"#p": partition[0]}, {":p": typed(partition[1])}
        if bound:
            names["#s"], operator, *operands = bound
            limits = {f":s{n}": typed(_within_a_key(operand)) for n, operand in enumerate(operands)}
            condition += f" AND #s {operator} {' AND '.join(limits)}"
            values |= limits
        query: dict[str, Any] = {
            "TableName": self._name,
            "KeyConditionExpression": condition,
            "ExpressionAttributeNames": names,
            "ExpressionAttributeValues": values,
            "Limit": size,
        }
        query |= {"IndexName": index, "ScanIndexForward": False} if index else {"ConsistentRead": True}
        return self._paged("query", query)

    def scan(self, after: Row | None) -> Iterator[Row]:
        start = {"ExclusiveStartKey": encode(after)} if after else {}
        return chain.from_iterable(self._paged("scan", {"TableName": self._name, "ConsistentRead": True, **start}))

    def last(self, name: str, value: str) -> Row | None:
        items = self._call(
            "query",
            TableName=self._name,
            KeyConditionExpression="#p = :p",
            ExpressionAttributeNames={"#p": name},
            ExpressionAttributeValues={":p": typed(value)},
            ScanIndexForward=False,
            ConsistentRead=True,
            Limit=1,
        )["Items"]
        return decode(items[0]) if items else None

    def put(self, row: Row, condition: str, values: Row) -> None:
        self._call(
            "put_item",
            TableName=self._name,
            Item=encode(row),
            ConditionExpression=condition,
            ExpressionAttributeValues=encode(values),
        )

    def delete(self, **key: str | int) -> None:
        self._call("delete_item", TableName=self._name, Key=encode(key))

    def insert(self, row: Row) -> Statement:
        """Unlike PutItem it cannot overwrite, and IAM grants it by itself: that makes a table append-only."""
        fields = ", ".join(f"'{name}': ?" for name in row)
        return _statement(f'INSERT INTO "{self._name}" VALUE {{{fields}}}', *row.values())

    def update(self, where: Row, changes: Row, remove: Sequence[str] = ()) -> Statement:
        clauses = [f'SET "{name}" = ?' for name in changes] + [f'REMOVE "{name}"' for name in remove]
        condition = " AND ".join(f'"{name}" = ?' for name in where)
        text = f'UPDATE "{self._name}" {" ".join(clauses)} WHERE {condition}'
        return _statement(text, *changes.values(), *where.values())

    def transact(self, statements: Sequence[Statement]) -> None:
        """On any tables. The SDK repeats a call under the same token, so a lost reply does not write twice."""
        self._call("execute_transaction", TransactStatements=statements)

    def _paged(self, method: str, arguments: dict[str, Any]) -> Iterator[list[Row]]:
        while True:
            response = self._call(method, **arguments)
            yield list(map(decode, response["Items"]))
            if "LastEvaluatedKey" not in response:
                return
            arguments["ExclusiveStartKey"] = response["LastEvaluatedKey"]

    def _call(self, method: str, **arguments: Any) -> Any:
        with translated():
            return getattr(self._clients("dynamodb"), method)(**arguments)


def _within_a_key(bound: str | int) -> str | int:
    """A bound can be a caller's cursor, and DynamoDB refuses one that is longer than a key can be."""
    return bound if isinstance(bound, int) else bound.encode()[:MAX_KEY_BYTES].decode(errors="ignore")


def _statement(text: str, *values: str | int | bytes) -> Statement:
    return {"Statement": text, "Parameters": list(map(typed, values))}
