"""Step 3: names the .proto sources, and compiles them to descriptors with protoc."""
