/* Stands in for micro-ecc's header of the same name, to say why it is missing. */
#error "motecrypt has no uECC_vli API: keep micro-ecc for code that needs word-array arithmetic"
