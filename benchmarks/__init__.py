"""Measures protobuilders beside other protobuf libraries: `python -m benchmarks`."""
