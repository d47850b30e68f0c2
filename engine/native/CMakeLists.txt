# The board library and the engine's extension module.
