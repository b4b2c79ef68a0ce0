"""Requests as JSON, Python, TypeScript, curl or a pytest file. What looks like a credential is masked."""

from tutorial.formats.write.regression import to_pytest
from tutorial.formats.write.sdk import to_python, to_typescript
from tutorial.formats.write.wire import to_curl, to_json

__all__ = ["to_curl", "to_json", "to_pytest", "to_python", "to_typescript"]
