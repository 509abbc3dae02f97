vcop_sources(vcop_api)
