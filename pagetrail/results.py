"""The types of what the API returns. Their attributes are the fields that `--json` prints."""

from pagetrail.api.batch import Progress
from pagetrail.api.library import CollectionInfo
from pagetrail.api.listing import Listing
from pagetrail.api.reading import FileKind, Stored
from pagetrail.api.redoing import Upgrade
from streams.answers.asking import Answer, Citation
from streams.catalog.keys import Key
from streams.catalog.rejections import Rejection
from streams.documents.content import Clause, Location, PageImage, PageView, Section
from streams.documents.overview import Overview
from streams.documents.provisions.citing import CitedProvision, ProvisionView
from streams.documents.provisions.references import ReferenceView
from streams.documents.provisions.terms import DefinedTerm, TermUse
from streams.documents.status import Status, Summary
from streams.flows import Flow
from streams.graph.entities import EntityHit, Neighbourhood
from streams.graph.facts import Fact
from streams.operations.backup.folder import Backup
from streams.operations.doctor import Finding
from streams.operations.monitor.health import Health
from streams.operations.monitor.watch import Snapshot
from streams.operations.verifying import Problem
from streams.records import Box, DeadLetter, Evidence, Metadata, Passage, RowSchema, State
from streams.register.duty import Duty, Review
from streams.register.importing import Imported
from streams.register.listing import UnreadSentence
from streams.search.hit import Hit
from streams.search.rows import MergedRow
from streams.structure.comparison.differences import Difference, Place, WordEdit
from streams.versions.feed import FeedEntry
from streams.versions.history import Wording
from streams.versions.impact import Impact
from streams.versions.suggestions import Suggestion

__all__ = [
    "Answer",
    "Backup",
    "Box",
    "Citation",
    "CitedProvision",
    "Clause",
    "CollectionInfo",
    "DeadLetter",
    "DefinedTerm",
    "Difference",
    "Duty",
    "EntityHit",
    "Evidence",
    "Fact",
    "FeedEntry",
    "FileKind",
    "Finding",
    "Flow",
    "Health",
    "Hit",
    "Impact",
    "Imported",
    "Key",
    "Listing",
    "Location",
    "MergedRow",
    "Metadata",
    "Neighbourhood",
    "Overview",
    "PageImage",
    "PageView",
    "Passage",
    "Place",
    "Problem",
    "Progress",
    "ProvisionView",
    "ReferenceView",
    "Rejection",
    "Review",
    "RowSchema",
    "Section",
    "Snapshot",
    "State",
    "Status",
    "Stored",
    "Suggestion",
    "Summary",
    "TermUse",
    "UnreadSentence",
    "Upgrade",
    "WordEdit",
    "Wording",
]
