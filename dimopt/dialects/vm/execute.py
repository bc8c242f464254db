"""The VM's globals run as all globals do."""

from dimopt.dialects.util.execute import declare_global, load_global, store_global

__all__ = ["declare_global", "load_global", "store_global"]
