from tests.support.document_fixtures import read

__all__ = ["read"]
