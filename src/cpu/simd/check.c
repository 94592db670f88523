#include "cpu/simd/simd.h"
