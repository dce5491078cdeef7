"""The model as a writer: a budgeted loop over the three tools."""
