brink_module(reconstruction USES platform)
