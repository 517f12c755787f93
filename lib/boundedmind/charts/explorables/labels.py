"""What readers see in place of the identifiers of PHM's parameters."""

PARAMETER_LABELS = {
    "p_A": "Confidence: all",
    "p_I": "Confidence: some",
    "p_E": "Confidence: no",
    "p_O": "Confidence: some not",
    "p_ent": "Entailed conclusion",
    "p_err": "Each error",
}
