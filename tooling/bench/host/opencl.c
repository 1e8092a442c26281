/* Runs the OpenCL kernel called `run` on PoCL's CPU device. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

#include "job.h"

static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem buffers[MAX_ARGUMENTS];

static void check(cl_int status, const char* call) {
  if (status == CL_SUCCESS) return;
  char detail[32];
  snprintf(detail, sizeof detail, "OpenCL error %d", status);
  fail(call, detail);
}

static cl_device_id find_pocl(void) {
  cl_platform_id platforms[16];
  cl_uint count = 0;
  clGetPlatformIDs(16, platforms, &count);
  for (cl_uint i = 0; i < count && i < 16; i++) {
    char version[512] = "";
    clGetPlatformInfo(platforms[i], CL_PLATFORM_VERSION, sizeof version, version, NULL);
    const char* name = strstr(version, "PoCL");
    cl_device_id device;
    if (!name || clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL)) continue;
    printf("PoCL %.*s\n", (int)strcspn(name + 5, " "), name + 5);
    return device;
  }
  fail("OpenCL", "no PoCL platform with a CPU device");
}

void prepare(Job* job) {
  cl_int status;
  cl_device_id device = find_pocl();
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status, "clCreateContext");
  queue = clCreateCommandQueue(context, device, 0, &status);
  check(status, "clCreateCommandQueue");

  size_t bytes;
  const char* source = read_file(job->source_path, &bytes);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status, "clCreateProgramWithSource");
  if (clBuildProgram(program, 1, &device, "", NULL, NULL)) {
    char log[16384] = "";
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
    fail("clBuildProgram", log);
  }
  kernel = clCreateKernel(program, "run", &status);
  check(status, "clCreateKernel");

  for (int i = 0; i < job->argument_count; i++) {
    Argument* argument = &job->arguments[i];
    if (argument->is_buffer) {
      buffers[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, argument->bytes, argument->data, &status);
      check(status, "clCreateBuffer");
      check(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]), "clSetKernelArg");
    } else {
      check(clSetKernelArg(kernel, i, argument->bytes, argument->data), "clSetKernelArg");
    }
  }
}

void launch(Job* job) {
  check(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, job->threads, job->workgroup, 0, NULL, NULL),
        "clEnqueueNDRangeKernel");
}

void finish(Job* job) { check(clFinish(queue), "clFinish"); }

void fetch(Job* job, int index) {
  Argument* argument = &job->arguments[index];
  check(
      clEnqueueReadBuffer(queue, buffers[index], CL_TRUE, 0, argument->bytes, argument->data, 0, NULL, NULL),
      "clEnqueueReadBuffer");
}
