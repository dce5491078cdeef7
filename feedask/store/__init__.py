"""The SQLite files. All SQL is here."""
