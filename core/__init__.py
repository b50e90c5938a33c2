"""SOM Lab's library: maps, measures, studies and tables. It never imports the application.

The public names are listed in `__init__.pyi`. Each is imported when first used, so that the
command line can start without the numerics.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
