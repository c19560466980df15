"""How Python becomes machine code: the kernel decorator, its cache, and what kernels may say beyond plain Python."""
