"""Speed beside the peers. Run `make bench`, or `python -m benchmarks NAME…`, on a quiet machine."""
