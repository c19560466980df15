import gc

gc.set_threshold(200_000)  # as the command does: compiling makes many objects, and collecting them is slow
