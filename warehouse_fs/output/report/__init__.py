"""Results as web pages. The modules prepare plain values, and the templates beside them lay those out."""
