vcop_sources(vcop_debugger)
