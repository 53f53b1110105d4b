"""The LaTeX commands of school mathematics and science that stand for a character."""


def _table(entries: str) -> dict[str, str]:
    words = entries.split()
    return dict(zip(words[::2], words[1::2], strict=True))


SYMBOLS = _table("""
    alpha α beta β gamma γ delta δ epsilon ε varepsilon ε zeta ζ eta η theta θ vartheta θ iota ι
    kappa κ lambda λ mu μ nu ν xi ξ pi π rho ρ sigma σ tau τ upsilon υ phi φ varphi φ chi χ psi ψ
    omega ω Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Phi Φ Psi Ψ Omega Ω
    infty ∞ partial ∂ nabla ∇ hbar ħ ell ℓ sum ∑ prod ∏ int ∫ iint ∬ oint ∮ pm ± mp ∓ cdot ·
    angle ∠ triangle △ odot ⊙ square □ Box □ circ ° degree ° prime ′ ast * star ⋆ bullet •
    forall ∀ exists ∃ neg ¬ emptyset ∅ varnothing ∅ complement ∁ therefore ∴ because ∵
    dots … ldots … cdots ⋯ vdots ⋮ ddots ⋱ checkmark ✓ uparrow ↑ downarrow ↓ pounds £ euro €
    langle ⟨ rangle ⟩ lfloor ⌊ rfloor ⌋ lceil ⌈ rceil ⌉ lbrace { rbrace } lbrack [ rbrack ]
    vert | lvert | rvert | Vert ‖ lVert ‖ rVert ‖ | ‖ colon : backslash \\
""")

# These are set between spaces.
OPERATORS = _table("""
    times × div ÷ le ≤ leq ≤ leqslant ≤ ge ≥ geq ≥ geqslant ≥ lt < gt > ne ≠ neq ≠ ll ≪ gg ≫
    approx ≈ equiv ≡ sim ∼ simeq ≃ cong ≅ propto ∝ perp ⊥ parallel ∥ mid | nmid ∤ bmod mod
    in ∈ notin ∉ subset ⊂ subseteq ⊆ subsetneq ⊊ supset ⊃ supseteq ⊇ cup ∪ cap ∩ setminus ∖
    land ∧ wedge ∧ lor ∨ vee ∨ oplus ⊕ otimes ⊗ to → rightarrow → longrightarrow → mapsto ↦
    gets ← leftarrow ← leftrightarrow ↔ rightleftharpoons ⇌ Rightarrow ⇒ Longrightarrow ⇒
    implies ⇒ Leftarrow ⇐ Leftrightarrow ⇔ Longleftrightarrow ⇔ iff ⇔
""")

# Combining marks, put after each character of the argument.
ACCENTS = _table("""
    bar \u0304 overline \u0305 hat \u0302 widehat \u0302 tilde \u0303 dot \u0307 ddot \u0308
    vec \u20d7 overrightarrow \u20d7 cancel \u0336
""")

NUMBER_SETS = str.maketrans("NZQRC", "ℕℤℚℝℂ")
SUPERSCRIPTS = dict(
    zip(
        "0123456789+-−=()abcdefghijklmnoprstuvwxyzT°′*",
        "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᵀ°′*",
        strict=True,
    )
)
SUBSCRIPTS = dict(
    zip("0123456789+-−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
