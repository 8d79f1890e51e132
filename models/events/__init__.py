"""From annotations to mentions in context, and from clusters to table rows."""
