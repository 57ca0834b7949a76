// What a GPU needs. The conventions are those of shim.h.
#pragma once
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

char *shim_use_gpu(int index);
char *shim_trim_gpu(int index);
char *shim_upload(void **out, void *host, int index);
char *shim_flash_attention(void **out, void *q, void *k, void *v, void *starts, int64_t longest);
void shim_disable_cudnn_attention(void);

#ifdef __cplusplus
}
#endif
