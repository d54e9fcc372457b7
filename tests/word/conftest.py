from tests.support.document_fixtures import read, refusal, write

__all__ = ["read", "refusal", "write"]
