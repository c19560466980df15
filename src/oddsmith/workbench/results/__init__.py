"""What the jobs give back. The terminal, the reports and the web app show these."""
