"""These lean on what Streamlit keeps, so they also guard `streamlit_internals`."""

import gc
import weakref

from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager


def content(number):
    return f"size{number},class\n".encode() + b"1,p\n2,q\n" * 30


def test_replaced_uploads_and_all_that_was_made_of_them_are_freed(app, monkeypatch):
    released, remove = [], MemoryUploadedFileManager.remove_file
    monkeypatch.setattr(MemoryUploadedFileManager, "remove_file", lambda *given: released.append(remove(*given)))
    made = []
    for number in range(4):
        app.open("data").file_uploader[0].upload(f"{number}.csv", content(number)).run()
        app.open("explore")
        data = app.workspace.data
        assert data.table.name == f"{number}.csv"
        made.append([weakref.ref(each) for each in (data.source, data.table, data.dataset, app.workspace.tree)])
    gc.collect()
    alive = [[reference() is not None for reference in references] for references in made]
    # The upload before the last stays as bytes, for Undo.
    assert alive == [[False] * 4, [False] * 4, [True, False, False, False], [True] * 4]
    assert len(released) == 4
