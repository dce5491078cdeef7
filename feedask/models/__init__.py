"""The local models of semantic mode, behind small interfaces. Only the catalogue is imported in keyword mode."""
