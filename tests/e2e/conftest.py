"""One real server for each editor profile, shared by all tests. Each test has a workspace folder of its own."""

import pytest
import pytest_asyncio
import pytest_lsp
from lsprotocol import types

from tests.e2e.editor import COMMAND, PROFILES, Editor, recording_client
from tests.e2e.wire import Wire


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def servers(tmp_path_factory):
    started = {}

    async def server_for(profile):
        if profile not in started:
            config = pytest_lsp.ClientServerConfig([*COMMAND, "serve"], client_factory=recording_client)
            started[profile] = await Editor.start(await config.start(), tmp_path_factory.mktemp("empty"), profile)
        return started[profile]

    yield server_for
    for editor in started.values():
        await editor.client.shutdown_session()
        await editor.client.stop()


def _change_folders(editor, added, removed):
    event = types.WorkspaceFoldersChangeEvent(
        *([types.WorkspaceFolder(folder.as_uri(), folder.name)] for folder in (added, removed))
    )
    editor.client.workspace_did_change_workspace_folders(types.DidChangeWorkspaceFoldersParams(event))


@pytest_asyncio.fixture(loop_scope="session")
async def editor(request, servers, tmp_path):
    """VS Code's profile, unless the test is marked `in_each_editor`."""
    editor = await servers(getattr(request, "param", PROFILES[0]))
    _change_folders(editor, tmp_path, editor.root)
    editor.root = tmp_path
    yield editor
    editor.close_all()


@pytest.fixture
def wire():
    """Starts servers of the test's own, spoken to in raw bytes."""
    started = []

    def start(*arguments, **options):
        started.append(Wire(*arguments, **options))
        return started[-1]

    yield start
    for one in started:
        one.close()
