import pytest


@pytest.fixture
def store():
    from tfmigrate.transforms.support.state.weight_store import store

    with store.using():
        yield store
        store.reset()


@pytest.fixture
def no_store():
    from support_harness import without_store

    with without_store():
        yield
