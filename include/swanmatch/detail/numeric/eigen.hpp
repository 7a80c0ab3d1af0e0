#pragma once
/// \file
/// Eigen's Core. Include this before any other of Eigen's modules.
///
/// The AVX-512 intrinsics of GCC 12 initialise a register with itself, and warn of it wherever they are inlined (GCC
/// bug 105593). The pragmas cover Eigen's lines, and so each chain of calls that passes through them, but none of ours.

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ == 12 && defined(__AVX512F__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#include <Eigen/Core>
#pragma GCC diagnostic pop
#else
#include <Eigen/Core>
#endif
