#include "program.h"

void run(int n, int steps, const int* starts, const int* columns, const double* values, const double* b,
         double* x) {
  double *r = SCRATCH(double, n), *p = SCRATCH(double, n), *q = SCRATCH(double, n), residual = 0;
#pragma omp parallel for simd reduction(+ : residual)
  for (int i = 0; i < n; i++) {
    x[i] = 0;
    r[i] = p[i] = b[i];
    residual += b[i] * b[i];
  }
  for (int step = 0; step < steps; step++) {
    double curvature = 0, next = 0;
#pragma omp parallel for reduction(+ : curvature)
    for (int i = 0; i < n; i++) {
      double sum = 0;
      for (int e = starts[i]; e < starts[i + 1]; e++) sum += values[e] * p[columns[e]];
      q[i] = sum;
      curvature += sum * p[i];
    }
    double alpha = residual / curvature;
#pragma omp parallel for simd reduction(+ : next)
    for (int i = 0; i < n; i++) {
      x[i] += alpha * p[i];
      r[i] -= alpha * q[i];
      next += r[i] * r[i];
    }
    double beta = next / residual;
#pragma omp parallel for simd
    for (int i = 0; i < n; i++) p[i] = r[i] + beta * p[i];
    residual = next;
  }
}
