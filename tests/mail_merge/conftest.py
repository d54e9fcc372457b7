from tests.support.document_fixtures import refusal, write

__all__ = ["refusal", "write"]
