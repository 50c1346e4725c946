"""The two clients. They have the same calls."""

from mnemoray.calls.adapters import AdapterCalls
from mnemoray.calls.backups import BackupCalls
from mnemoray.calls.behaviour import BehaviourCalls
from mnemoray.calls.conversation import ConversationCalls
from mnemoray.calls.entities import EntityCalls
from mnemoray.calls.erasures import ErasureCalls
from mnemoray.calls.evidence import EvidenceCalls
from mnemoray.calls.freshness import FreshnessCalls
from mnemoray.calls.grants import GrantCalls
from mnemoray.calls.identity import IdentityCalls
from mnemoray.calls.keys import KeyCalls
from mnemoray.calls.master_key import MasterKeyCalls
from mnemoray.calls.memories import MemoryCalls
from mnemoray.calls.operations import OperationCalls
from mnemoray.calls.policy import PolicyCalls
from mnemoray.calls.prediction import PredictionCalls
from mnemoray.calls.reviews import ReviewCalls
from mnemoray.calls.sessions import SessionCalls
from mnemoray.calls.training import TrainingCalls
from mnemoray.calls.vault import VaultCalls
from mnemoray.calls.vectors import VectorCalls
from mnemoray.transport import AsyncTransport, SyncTransport


class Calls(
    ConversationCalls,
    SessionCalls,
    MemoryCalls,
    EntityCalls,
    BehaviourCalls,
    PredictionCalls,
    FreshnessCalls,
    IdentityCalls,
    ReviewCalls,
    PolicyCalls,
    VectorCalls,
    OperationCalls,
    KeyCalls,
    MasterKeyCalls,
    VaultCalls,
    GrantCalls,
    ErasureCalls,
    EvidenceCalls,
    BackupCalls,
    AdapterCalls,
    TrainingCalls,
):
    """Every call. A new resource adds its mixin here."""


class Mnemoray(Calls, SyncTransport):
    """The blocking client. Threads may share one."""


class AsyncMnemoray(Calls, AsyncTransport):
    """The asyncio client: await each call, and use `async for` on listings."""
