import os

import pytest

pytest.register_assert_rewrite("masguard.testing.conformance")
os.environ.update(OPENAI_AGENTS_DISABLE_TRACING="1", LANGSMITH_TRACING="false", FASTMCP_CHECK_FOR_UPDATES="off")
