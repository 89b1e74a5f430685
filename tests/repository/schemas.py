"""A small schema that most of these tests share, so that it is generated once."""

MESH = """
syntax = "proto3";
package mesh.v1;
import "google/protobuf/any.proto";

message Service {
  string name = 1;
  repeated Route routes = 2;
  map<string, Route> by_host = 3;
  int32 retry_count = 4;
  // The name of the owner. Deprecated: use name instead. It will go in v2.
  string owner = 5 [deprecated = true];
  Mode mode = 6;
  repeated Mode modes = 7;
  google.protobuf.Any plugin = 8;
  string password = 9 [debug_redact = true];
  bool old_flag = 10 [deprecated = true];
  // Moved to Route.timeout.
  reserved 20;
  reserved "deadline";
}
enum Mode {
  MODE_UNSET = 0;
  FAST = 1;
  // Slow on purpose. Replaced by FAST.
  SLOW = 2 [deprecated = true];
}
message Route {
  string prefix = 1;
  oneof action {
    Forward forward = 2;
    string redirect = 3;
  }
}
message Forward {
  string host = 1;
  int32 timeout = 2;
}
message Gateway {
  int32 port = 1;
  repeated string hosts = 2;
  bool tls = 3;
}
// Use Gateway instead.
message OldPlugin {
  option deprecated = true;
}
"""
SCHEMA = {"protos/mesh/v1/mesh.proto": MESH}
SERVICE = "--schema protos --type Service"
