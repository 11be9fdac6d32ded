// The views that replace pointer tables. Needs no CUDA header.
#pragma once

#include "detail/pitched_view.h"
#include "detail/restrict.h"
#include "detail/transposed_view.h"
