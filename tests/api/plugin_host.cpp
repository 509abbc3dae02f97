// plugin_host PLUGIN: loads the shared object of plugin.cpp, and checks its result.

#include <cstdio>

#include <dlfcn.h>

int main(int argc, char** argv) {
  void* plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW) : nullptr;
  void* function = plugin != nullptr ? dlsym(plugin, "double_on_the_jit") : nullptr;
  if (function == nullptr) {
    std::fprintf(stderr, "%s\n", argc == 2 ? dlerror() : "usage: plugin_host PLUGIN");
    return 2;
  }
  return reinterpret_cast<int (*)(int)>(function)(21) == 42 ? 0 : 1;
}
