"""The AWS back end: three DynamoDB tables, two buckets and a KMS key. template.yaml defines them."""

import tempfile
from pathlib import Path

from konkyo.base.model import Model
from konkyo.storage.aws.blobs import S3Blobs
from konkyo.storage.aws.catalog import DynamoCatalog
from konkyo.storage.aws.clients import Clients
from konkyo.storage.aws.copies import Copies
from konkyo.storage.aws.log import DynamoLog
from konkyo.storage.aws.payloads import Payloads
from konkyo.storage.aws.seals import KmsSigner, S3Seals
from konkyo.storage.protocols import Store


class Resources(Model):
    chain_table: str
    payload_table: str
    catalog_table: str
    data_bucket: str
    seal_bucket: str
    signing_key: str


def open_store(resources: Resources, clients: Clients, cache: Path | None = None) -> Store:
    copies = Copies(cache or Path(tempfile.gettempdir(), "konkyo-folders"))
    blobs = S3Blobs(clients, resources.data_bucket, copies)
    catalog = DynamoCatalog(clients, resources.catalog_table)
    payloads = Payloads(clients, resources.payload_table, blobs, catalog)
    log = DynamoLog(clients, resources.chain_table, payloads, catalog)
    return Store(
        log, catalog, blobs, S3Seals(clients, resources.seal_bucket), KmsSigner(clients, resources.signing_key)
    )
