"""Empty tables and buckets on the emulator, made from their definitions in template.yaml."""

import secrets
import zlib
from dataclasses import dataclass
from functools import cache

import yaml

from konkyo.storage.aws import Resources, open_store
from konkyo.storage.aws.dynamo import decode, encode
from konkyo.storage.aws.log import filing, place, record_rows
from konkyo.storage.aws.seals import key_of
from tests.stack.emulator import Emulator
from tests.support import ROOT

TABLE_SHAPE = ("AttributeDefinitions", "BillingMode", "GlobalSecondaryIndexes", "KeySchema")


class _Loader(yaml.SafeLoader):
    def intrinsic(self, name, node):
        construct = {yaml.ScalarNode: self.construct_scalar, yaml.SequenceNode: self.construct_sequence}
        return {name: construct.get(type(node), self.construct_mapping)(node)}


_Loader.add_multi_constructor("!", _Loader.intrinsic)


@cache
def template():
    """`!Ref X` reads as {"Ref": "X"}, `!Sub X` as {"Sub": "X"}, and so on."""
    return yaml.load((ROOT / "template.yaml").read_text(), _Loader)


def resources(kind):
    return {name: each for name, each in template()["Resources"].items() if each["Type"] == kind}


@dataclass
class Storage:
    """A store, and the account owner's power to change it behind the adapters' back."""

    emulator: Emulator
    resources: Resources

    @classmethod
    def create(cls, emulator):
        names = {field: f"{field.replace('_', '-')}-{secrets.token_hex(6)}" for field in Resources.model_fields}
        for field, name in list(names.items()):
            resource = template()["Resources"][field.title().replace("_", "")]
            properties = resource["Properties"]
            if resource["Type"] == "AWS::DynamoDB::Table":
                shape = {key: properties[key] for key in TABLE_SHAPE if key in properties}
                emulator.client("dynamodb").create_table(TableName=name, **shape)
            elif resource["Type"] == "AWS::S3::Bucket":
                s3 = emulator.client("s3")
                s3.create_bucket(Bucket=name, ObjectLockEnabledForBucket=properties.get("ObjectLockEnabled", False))
                s3.put_bucket_versioning(Bucket=name, VersioningConfiguration=properties["VersioningConfiguration"])
            elif resource["Type"] == "AWS::KMS::Key":
                key = emulator.client("kms").create_key(KeySpec=properties["KeySpec"], KeyUsage=properties["KeyUsage"])
                names[field] = key["KeyMetadata"]["KeyId"]
        return cls(emulator, Resources(**names))

    def open(self):
        return open_store(self.resources, self.emulator.clients, self.emulator.scratch / "copies")

    def rows(self, table):
        pages = self.emulator.client("dynamodb").get_paginator("scan").paginate(TableName=table)
        return [decode(item) for page in pages for item in page["Items"]]

    def put_row(self, table, row):
        self.emulator.client("dynamodb").put_item(TableName=table, Item=encode(row))

    def delete_row(self, table, **key):
        self.emulator.client("dynamodb").delete_item(TableName=table, Key=encode(key))

    def put_record(self, record):
        """Write or overwrite the record at its shard and seq."""
        for row in record_rows(record):
            self.put_row(self.resources.chain_table, row)

    def delete_record(self, record):
        self.delete_row(self.resources.chain_table, **place(record.shard, record.seq))
        self.delete_row(self.resources.chain_table, pk=f"id#{record.id}", seq=0)

    def put_payload(self, record_id, payload):
        row = {"id": record_id, "caller": payload.caller, "body": zlib.compress(payload.body)}
        row |= filing(self.open().log.find(record_id).record, payload)
        self.put_row(self.resources.payload_table, row | {"erased_by": payload.erased_by})

    def delete_payload(self, record_id):
        self.delete_row(self.resources.payload_table, id=record_id)

    def put_item(self, item):
        self.put_row(self.resources.catalog_table, item._asdict())

    def delete_item(self, item):
        self.delete_row(self.resources.catalog_table, space=item.space, key=item.key)

    def delete_marker(self, marker):
        self.delete_row(self.resources.chain_table, pk=f"marker#{marker}", seq=0)

    def unlist(self, record_id):
        """From its caller's traces."""
        table, key = self.resources.payload_table, encode({"id": record_id})
        self.emulator.client("dynamodb").update_item(TableName=table, Key=key, UpdateExpression="REMOVE by_caller")

    def put_seal(self, series, number, data):
        """Overwrite a seal or checkpoint."""
        self.emulator.client("s3").put_object(Bucket=self.resources.seal_bucket, Key=key_of(series, number), Body=data)

    def delete_seal(self, series, number):
        self.emulator.client("s3").delete_object(Bucket=self.resources.seal_bucket, Key=key_of(series, number))

    def snapshot(self):
        return {table: self.rows(table) for table in self._keys()}

    def restore(self, snapshot):
        """Put the three tables back as they were. The buckets stay as they are."""
        for table, key in self._keys().items():
            for row in self.rows(table):
                self.delete_row(table, **{name: row[name] for name in key})
            for row in snapshot[table]:
                self.put_row(table, row)

    def versions(self, bucket):
        """The key and bytes of every version of every object."""
        s3 = self.emulator.client("s3")
        for page in s3.get_paginator("list_object_versions").paginate(Bucket=bucket):
            for each in page.get("Versions", ()):
                found = s3.get_object(Bucket=bucket, Key=each["Key"], VersionId=each["VersionId"])
                yield each["Key"], found["Body"].read()

    def holds(self, text):
        """In any row of any table, or any version of any object."""
        values = [value for table in self._keys() for row in self.rows(table) for value in row.values()]
        buckets = (self.resources.data_bucket, self.resources.seal_bucket)
        values += [each for bucket in buckets for version in self.versions(bucket) for each in version]
        return any(text.encode() in _inflated(value) for value in values)

    def _keys(self):
        names = self.resources
        return {names.chain_table: ("pk", "seq"), names.payload_table: ("id",), names.catalog_table: ("space", "key")}


def _inflated(value):
    if not isinstance(value, bytes):
        return str(value).encode()
    try:
        return zlib.decompress(value)
    except zlib.error:
        return value
