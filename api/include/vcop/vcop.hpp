#pragma once

// The public interface of vcop. The headers of this folder keep working in every later release.

#include <vcop/array.hpp>
#include <vcop/diagnostic.hpp>
#include <vcop/profile.hpp>
#include <vcop/program.hpp>
