; Obligation: Next preserves Inv
; States: Invariant /\ Next => (Inv)'
; Model: Flag.tla
; Source: Flag.tla:4; Flag.tla:5
; The obligation is proved if this script is unsatisfiable.

(set-logic QF_LIA)

(define-fun $Inv ((?on Bool)) Bool
 (not ?on))

(define-fun $Next () Bool
 true)

(declare-const on@0 Bool)

; Assumed
(assert ($Inv on@0))
(assert $Next)

; The conclusion, denied
(assert (not ($Inv on@0)))
(check-sat)
