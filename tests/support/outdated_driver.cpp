// A mock of libcuda.so.1 from a driver that supports CUDA 12.4.

extern "C" int cuDriverGetVersion(int* version) {
  *version = 12'040;
  return 0;
}
