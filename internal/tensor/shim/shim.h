// What gotch lacks, or leaks in. A tensor is gotch's handle, a torch::Tensor*.
// A function that can fail returns its error as a string for the caller to free, or NULL.
#pragma once
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

const char *shim_version(void);
int shim_default_threads(void);
char *shim_configure_thread(int threads);
char *shim_lead_team(int size);
int shim_set_autocast(int on);
void *shim_start_inference(void);
void shim_stop_inference(void *mode);

char *shim_gelu(void **out, void *x, int in_place);
char *shim_attention(void **out, void *q, void *k, void *v, void *mask);
char *shim_split(void **out, void *x, const int64_t *sizes, int count, int64_t dim);
char *shim_dropout(void **out, void *x, double rate, uint64_t seed);
char *shim_linear_of_gelu(void **out, void *x, void *weight, void *bias, int instructions);
char *shim_log_sum_exp(void **out, void *chosen, void *x, void *extra);
char *shim_set_data(void *x, void *data);
void shim_assign(void *handle, void *x);

char *shim_backward(void *y, void *gradient);
char *shim_set_grad(void *parameter, void *gradient);

typedef struct {
  double rate, beta1, beta2, decay, epsilon, gradient_divisor, step;
} shim_adamw_settings;
char *shim_adamw(void *parameter, void *mean, void *variance, shim_adamw_settings settings);

int shim_instructions(void);
char *shim_attend_segments(void **out, void *qkv, const int64_t *segments, int count, int heads, int radius, int int16, int instructions);
char *shim_product(void **out, void *a, void *b, void *bias, int instructions);
char *shim_normalize(void *x, void *skip, void *weight, void *bias, double epsilon, int instructions);
char *shim_pack(void **packed, void *weight, void *bias, int int8, int instructions);
char *shim_packed_linear(void **out, void *x, void *packed, int gelu);
char *shim_through_packed(void **out, void *x, void *packed, void *transposed);
char *shim_packed_feed_forward(void **out, void *x, void *intermediate, void *output);
void shim_packed_free(void *packed);
char *shim_decode_int8(void *out, void *values, void *scales);
char *shim_band_products(void **out, void *a, void *b, int width, int instructions);
char *shim_add_rows(void **out, void *a, const int64_t *of_a, void *b, const int64_t *of_b, int64_t count);

void shim_install_allocator(void);
void shim_trim_memory(void);
int64_t shim_take_peak(void);

uint64_t shim_start_counting(void);
int64_t shim_stop_counting(uint64_t counter);

#ifdef __cplusplus
}
#endif
