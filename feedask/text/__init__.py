"""Language work with no database and no network: terms, sentences, passages, figures and dates."""
