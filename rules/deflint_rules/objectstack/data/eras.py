"""The runs of @objectstack/spec's versions that differ."""

from enum import IntEnum

NEWEST_KNOWN = (17, 4)
"""The newest version that has been run. What is said of later ones was read in their source."""


class Era(IntEnum):
    """A run of versions that treat definitions alike."""

    LENIENT = 0
    """Before 17: unknown keys are dropped."""
    BASELINE = 1
    """17.0 to 17.4."""
    NEWER = 2
    """17.5 and 17.6: there may be keys that we do not know."""
    NARROWED = 3
    """From 17.7: `lifecycle` and more are gone."""


DROPPED_FORMATS, DROPPED_STEPS = ("regex", "grammar", "xml"), ("coerce_types",)
"""Gone from 17.7."""

LATER_PLATFORM_TOOLS = (
    *("create_record", "create_upload_link", "delete_package", "get_record_history", "list_datasets"),
    *("query_dataset", "read_file", "read_package_doc", "remove_sample_data", "search_package_docs", "update_record"),
)
"""Added after the pinned version."""
