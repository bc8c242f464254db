"""Generated files must be fresh. `make generated` rewrites them."""

import pytest
import update_golden
import write_reference


@pytest.mark.parametrize("path", update_golden.inputs(), ids=lambda path: path.stem)
def test_golden_output(path):
    assert update_golden.current_output(path) == path.with_suffix(".out").read_text()


@pytest.mark.parametrize("path", write_reference.PAGES, ids=lambda path: path.stem)
def test_reference_page(path):
    assert write_reference.PAGES[path]() == path.read_text()
