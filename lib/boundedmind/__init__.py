"""Executable papers on how people reason with bounded resources.

`__init__.pyi` lists the public names. Each is imported when it is first used, so that starting up
stays quick.
"""

import lazy_loader

from boundedmind import released

__version__ = "0.1.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

released.install()
