/* What the compiled kernels ask of a device, read from their SPIR-V; and the half floats they take.
 */
#include "gpu/half.h"
#include "yard.h"

/* From the SPIR-V specification. */
enum {
    HEADER_WORDS = 5,
    OP_EXTENSION = 10,
    OP_EXECUTION_MODE = 16,
    OP_CAPABILITY = 17,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_POINTER = 32,
    OP_CONSTANT = 43,
    OP_VARIABLE = 59,
    OP_MEMBER_DECORATE = 72,
    CAPABILITY_SHADER = 1,
    CLASS_WORKGROUP = 4,
    CLASS_PUSH_CONSTANT = 9,
    DECORATION_OFFSET = 35
};

typedef struct demands {
    uint32_t threads, shared_bytes;
    bool has_last_of_frame; /* some member of a struct is where C puts the frame's last */
} demands;

/* `numbers` has the size of each type so far, and the value of each constant. */
static void read_instruction(const uint32_t *words, uint32_t *numbers, demands *found) {
    uint32_t op = words[0] & 0xffff;
    assert_int_not_equal(op, OP_EXTENSION);
    if (op == OP_CAPABILITY)
        assert_int_equal(words[1], CAPABILITY_SHADER);
    if (op == OP_EXECUTION_MODE)
        found->threads = words[3] * words[4] * words[5];
    if (op == OP_TYPE_INT || op == OP_TYPE_FLOAT)
        numbers[words[1]] = words[2] / 8;
    if (op == OP_TYPE_VECTOR || op == OP_TYPE_ARRAY)
        numbers[words[1]] =
            numbers[words[2]] * (op == OP_TYPE_VECTOR ? words[3] : numbers[words[3]]);
    if (op == OP_TYPE_POINTER)
        numbers[words[1]] = numbers[words[3]];
    if (op == OP_CONSTANT)
        numbers[words[2]] = words[3];
    if (op == OP_VARIABLE) {
        assert_int_not_equal(words[3], CLASS_PUSH_CONSTANT);
        found->shared_bytes += words[3] == CLASS_WORKGROUP ? numbers[words[1]] : 0;
    }
    if (op == OP_MEMBER_DECORATE && words[3] == DECORATION_OFFSET)
        found->has_last_of_frame |= words[4] == offsetof(vc_gpu_frame, visible);
}

static demands read_kernel(const vc_kernel *kernel) {
    demands found = {0};
    uint32_t *numbers = allocate(kernel->spirv[3], sizeof *numbers);
    for (size_t at = HEADER_WORDS; at < kernel->spirv_bytes / 4; at += kernel->spirv[at] >> 16)
        read_instruction(kernel->spirv + at, numbers, &found);
    free(numbers);
    return found;
}

static uint32_t count_of(const char *text, const char *word) {
    uint32_t count = 0;
    for (; (text = strstr(text, word)); text++)
        count++;
    return count;
}

static void kernels_need_only_the_baseline(void **state) {
    (void)state;
    for (const vc_kernel *kernel = vc_kernels; kernel < vc_kernels + vc_kernel_count; kernel++) {
        demands found = read_kernel(kernel);
        assert_int_equal(found.threads, kernel->threads);
        assert_true(found.shared_bytes <= 16384);
        assert_null(strstr(kernel->essl, "#extension"));
        /* These builtins are of low precision, so only the functions that wrap them may call them.
         */
        assert_int_equal(count_of(kernel->essl, "findMSB("),
                         count_of(kernel->essl, "uint highest_bit("));
        assert_int_equal(count_of(kernel->essl, "findLSB("),
                         count_of(kernel->essl, "uint lowest_bit("));
        for (uint32_t i = 4; i < VC_MAX_BINDINGS; i++) {
            vc_binding_type type = kernel->bindings[i].type;
            assert_true(type != VC_READ_BUFFER && type != VC_WRITE_BUFFER &&
                        type != VC_WRITE_SHEET);
        }
    }
    assert_int_equal(read_kernel(&vc_kernels[VC_KERNEL_SORT]).shared_bytes, 128 * (16 + 4));
}

static void c_and_glsl_lay_the_frame_out_alike(void **state) {
    (void)state;
    assert_int_equal(sizeof(vc_gpu_eye) % 16, 0);
    assert_int_equal(sizeof(vc_gpu_frame) % 16, 0);
    assert_true(read_kernel(&vc_kernels[VC_KERNEL_OBJECTS]).has_last_of_frame);
}

static void the_vertex_stage_needs_no_buffer(void **state) {
    (void)state;
    assert_non_null(strstr(viscull_gpu_glsl(), "viscull_pull"));
    assert_null(strstr(viscull_gpu_glsl(), "buffer"));
}

static double value_of_half(uint32_t bits) {
    uint32_t exponent = bits >> 10 & 31;
    assert_true(bits == 0 || (exponent > 0 && exponent < 31));
    return bits == 0 ? 0 : (bits >> 15 ? -1 : 1) * ldexp(1024 + (bits & 1023), (int)exponent - 25);
}

static void half_floats_round_outward(void **state) {
    (void)state;
    uint64_t luck = 1;
    for (int i = 0; i < 100000; i++) {
        double value = either_sign(&luck, magnitude(&luck, 1e-9, 1));
        double low = value_of_half(vc_half_bits(vc_half_below(value)));
        double high = value_of_half(vc_half_bits(vc_half_above(value)));
        assert_true(low <= value && value <= high);
        assert_true(high - low <= fmax(fabs(value) / 1024, VC_LEAST_HALF));
    }
    assert_int_equal(vc_half_bits(vc_half_above(1)), 0x3c00);
    assert_int_equal(vc_half_bits(vc_half_below(-0.5)), 0xb800);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_need_only_the_baseline),
        cmocka_unit_test(c_and_glsl_lay_the_frame_out_alike),
        cmocka_unit_test(the_vertex_stage_needs_no_buffer),
        cmocka_unit_test(half_floats_round_outward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
