; Obligation: Init establishes the invariant
; States: Init => Invariant
; Model: Flag.tla
; The obligation is proved if this script is unsatisfiable.

(set-logic QF_LIA)

(define-fun $Init ((?on Bool)) Bool
 (not ?on))

(define-fun $Inv ((?on Bool)) Bool
 (not ?on))

(declare-const on@0 Bool)

; Assumed
(assert ($Init on@0))

; The conclusion, denied
(assert (not ($Inv on@0)))
(check-sat)
