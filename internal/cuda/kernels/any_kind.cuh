// Elements whose type is known only at run time, for kernels that wait on scattered loads whatever they do.
#pragma once

#include "elements.cuh"

// An AnyArray is row-major.
struct AnyArray {
  void* data;
  enum : int64 { ofFloat64, ofFloat32, ofFloat16, ofBFloat16, ofInt32, ofInt64, ofBits } kind;  // as elem.Kind

  // Wide is float64 for floats, and int64 for the others.
  template <class Wide> DEVICE Wide load(int64 k) const {
    if constexpr (isInt<Wide>) return kind == ofInt64 ? at<int64>(k) : kind == ofInt32 ? at<int32>(k) : at<int32>(k >> 5) >> (k & 31) & 1;
    else return kind == ofFloat64 ? at<float64>(k) : kind == ofFloat32 ? at<float32>(k) : kind == ofFloat16 ? widen(at<float16>(k)) : widen(at<bfloat16>(k));
  }

  DEVICE void store(int64 k, int64 x) const {
    if (kind == ofInt64) at<int64>(k) = x;
    else at<int32>(k) = x;
  }

  DEVICE void store(int64 k, float64 x) const {
    if (kind == ofFloat64) at<float64>(k) = x;
    else if (kind == ofFloat32) at<float32>(k) = x;
    else if (kind == ofFloat16) at<float16>(k) = convert<float16>(x);
    else at<bfloat16>(k) = convert<bfloat16>(x);
  }

  template <class T> DEVICE T& at(int64 k) const { return static_cast<T*>(data)[k]; }
};
