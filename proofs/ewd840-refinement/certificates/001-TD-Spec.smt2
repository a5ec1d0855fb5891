; Model: EWD840.tla; N = 6
; Configuration: EWD840.cfg
; Specification: Spec
; Each obligation below says that it has a counterexample. All are proved if this is unsatisfiable.

(set-logic QF_LIA)

(define-fun $Init ((?tcolor Bool)) Bool
 (not ?tcolor))

(define-fun $TypeOK!1 () Bool
 true)

(define-fun $TypeOK!2 () Bool
 true)

(define-fun $TypeOK!3 () Bool
 true)

(define-fun $TypeOK!4 () Bool
 true)

(define-fun $Inv ((|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (|?color[1]| Bool) (|?color[2]| Bool) (|?color[3]| Bool) (|?color[4]| Bool) (|?color[5]| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 (and (or (not (<= ?tpos 2)) (not |?active[3]|)) (or (not (<= ?tpos 1)) (not |?active[2]|)) (or (= ?tpos 5) (not |?active[5]|)) (or (not (<= ?tpos 3)) (not |?active[4]|)) (or (not (= ?tpos 0)) (not |?active[1]|)))))
 (or (not ?tcolor) (and (= ?tpos 5) (not |?color[5]|)) ?1 (and (not (<= ?tpos 2)) (not |?color[3]|)) (and (not (<= ?tpos 1)) (not |?color[2]|)) (and (not (<= ?tpos 3)) (not |?color[4]|)) (and (not (= ?tpos 0)) (not |?color[1]|)) (not |?color[0]|))))

(define-fun $InitiateProbe ((|?color[0]| Bool) (|?color[0]'| Bool) (?tcolor Bool) (|?tcolor'| Bool) (?tpos Int) (|?tpos'| Int)) Bool
 (and (or (not ?tcolor) (not |?color[0]|)) (= ?tpos 0) |?color[0]'| |?tcolor'| (= |?tpos'| 5)))

(define-fun |$InitiateProbe overflows| () Bool
 false)

(define-fun $PassToken ((?_i Int) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[1]| Bool) (|?color[1]'| Bool) (|?color[2]| Bool) (|?color[2]'| Bool) (|?color[3]| Bool) (|?color[3]'| Bool) (|?color[4]| Bool) (|?color[4]'| Bool) (|?color[5]| Bool) (|?color[5]'| Bool) (?tcolor Bool) (|?tcolor'| Bool) (?tpos Int) (|?tpos'| Int)) Bool
 (let ((?1 (or (not (or (and (= ?_i 5) |?active[5]|) (and (= ?_i 2) |?active[2]|) (and (= ?_i 4) |?active[4]|) (and (= ?_i 3) |?active[3]|) (and (= ?_i 1) |?active[1]|))) (and (= ?_i 5) (not |?color[5]|)) (and (= ?_i 1) (not |?color[1]|)) (and (= ?_i 4) (not |?color[4]|)) (and (= ?_i 3) (not |?color[3]|)) (and (= ?_i 2) (not |?color[2]|)) (not ?tcolor)))
  (?2 (= (and (not (or (and (= ?_i 5) (not |?color[5]|)) (and (= ?_i 1) (not |?color[1]|)) (and (= ?_i 4) (not |?color[4]|)) (and (= ?_i 3) (not |?color[3]|)) (and (= ?_i 2) (not |?color[2]|)))) ?tcolor) |?tcolor'|)))
 (and (= ?_i ?tpos) (= (or (= ?_i 5) |?color[5]|) |?color[5]'|) (= (or (= ?_i 3) |?color[3]|) |?color[3]'|) ?1 (= (or (= ?_i 4) |?color[4]|) |?color[4]'|) (= (or (= ?_i 1) |?color[1]|) |?color[1]'|) (= (or (= ?_i 2) |?color[2]|) |?color[2]'|) ?2 (= (+ ?_i (- 1)) |?tpos'|))))

(define-fun |$PassToken overflows| () Bool
 false)

(define-fun $SendMsg ((?_i~2 Int) (?_j Int) (|?active[0]| Bool) (|?active[0]'| Bool) (|?active[1]| Bool) (|?active[1]'| Bool) (|?active[2]| Bool) (|?active[2]'| Bool) (|?active[3]| Bool) (|?active[3]'| Bool) (|?active[4]| Bool) (|?active[4]'| Bool) (|?active[5]| Bool) (|?active[5]'| Bool) (|?color[0]| Bool) (|?color[0]'| Bool) (|?color[1]| Bool) (|?color[1]'| Bool) (|?color[2]| Bool) (|?color[2]'| Bool) (|?color[3]| Bool) (|?color[3]'| Bool) (|?color[4]| Bool) (|?color[4]'| Bool) (|?color[5]| Bool) (|?color[5]'| Bool)) Bool
 (and (= (ite (<= ?_j ?_i~2) |?color[4]| (and (not (= ?_i~2 4)) |?color[4]|)) |?color[4]'|) (= (ite (<= ?_j ?_i~2) |?color[5]| (and (not (= ?_i~2 5)) |?color[5]|)) |?color[5]'|) (= (ite (<= ?_j ?_i~2) |?color[3]| (and (not (= ?_i~2 3)) |?color[3]|)) |?color[3]'|) (= (ite (<= ?_j ?_i~2) |?color[2]| (and (not (= ?_i~2 2)) |?color[2]|)) |?color[2]'|) (not (= ?_i~2 ?_j)) (= (ite (<= ?_j ?_i~2) |?color[1]| (and (not (= ?_i~2 1)) |?color[1]|)) |?color[1]'|) (= (ite (<= ?_j ?_i~2) |?color[0]| (and (not (= ?_i~2 0)) |?color[0]|)) |?color[0]'|) (or (and (= ?_i~2 0) |?active[0]|) (and (= ?_i~2 2) |?active[2]|) (and (= ?_i~2 3) |?active[3]|) (and (= ?_i~2 1) |?active[1]|) (and (= ?_i~2 4) |?active[4]|) (and (= ?_i~2 5) |?active[5]|)) (= (or (= ?_j 0) |?active[0]|) |?active[0]'|) (= (or (= ?_j 3) |?active[3]|) |?active[3]'|) (= (or (= ?_j 4) |?active[4]|) |?active[4]'|) (= (or (= ?_j 1) |?active[1]|) |?active[1]'|) (= (or (= ?_j 5) |?active[5]|) |?active[5]'|) (= (or (= ?_j 2) |?active[2]|) |?active[2]'|)))

(define-fun |$SendMsg overflows| () Bool
 false)

(define-fun $Deactivate ((?_i~2 Int) (|?active[0]| Bool) (|?active[0]'| Bool) (|?active[1]| Bool) (|?active[1]'| Bool) (|?active[2]| Bool) (|?active[2]'| Bool) (|?active[3]| Bool) (|?active[3]'| Bool) (|?active[4]| Bool) (|?active[4]'| Bool) (|?active[5]| Bool) (|?active[5]'| Bool)) Bool
 (and (= (and (not (= ?_i~2 3)) |?active[3]|) |?active[3]'|) (= (and (not (= ?_i~2 0)) |?active[0]|) |?active[0]'|) (= (and (not (= ?_i~2 2)) |?active[2]|) |?active[2]'|) (= (and (not (= ?_i~2 1)) |?active[1]|) |?active[1]'|) (= (and (not (= ?_i~2 4)) |?active[4]|) |?active[4]'|) (= (and (not (= ?_i~2 5)) |?active[5]|) |?active[5]'|) (or (and (= ?_i~2 0) |?active[0]|) (and (= ?_i~2 2) |?active[2]|) (and (= ?_i~2 3) |?active[3]|) (and (= ?_i~2 1) |?active[1]|) (and (= ?_i~2 4) |?active[4]|) (and (= ?_i~2 5) |?active[5]|))))

(define-fun |$Deactivate overflows| () Bool
 false)

(define-fun $TD!Init ((|?active[0]| Bool) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (or (not (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|))) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|))))

(define-fun |$_TD!Next]_TD!vars| ((|?_TD!Next]_TD!vars.active[0]'| Bool) (|?_TD!Next]_TD!vars.active[1]'| Bool) (|?_TD!Next]_TD!vars.active[2]'| Bool) (|?_TD!Next]_TD!vars.active[3]'| Bool) (|?_TD!Next]_TD!vars.active[4]'| Bool) (|?_TD!Next]_TD!vars.active[5]'| Bool) (|?_TD!Next]_TD!vars.color[0]'| Bool) (|?_TD!Next]_TD!vars.tcolor'| Bool) (|?_TD!Next]_TD!vars.tpos'| Int) (|?active[0]| Bool) (|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 |?_TD!Next]_TD!vars.active[0]'|)
  (?5 |?_TD!Next]_TD!vars.active[1]'|)
  (?7 |?_TD!Next]_TD!vars.active[2]'|)
  (?9 |?_TD!Next]_TD!vars.active[3]'|)
  (?11 |?_TD!Next]_TD!vars.active[4]'|)
  (?13 |?_TD!Next]_TD!vars.active[5]'|))
 (let ((?2 (and (not ?1) (not (or (not |?_TD!Next]_TD!vars.color[0]'|) (not |?_TD!Next]_TD!vars.tcolor'|))) (= |?_TD!Next]_TD!vars.tpos'| 0)))
  (?4 (= ?1 |?active[0]|))
  (?6 (= ?5 |?active[1]|))
  (?8 (= ?7 |?active[2]|))
  (?10 (= ?9 |?active[3]|))
  (?12 (= ?11 |?active[4]|))
  (?14 (= ?13 |?active[5]|)))
 (let ((?3 (= (and (not (or (not ?tcolor) (not |?color[0]|))) (= ?tpos 0) (not |?active[0]|)) ?2))
  (?17 (and ?4 (not ?1) ?6 ?8 ?10 ?12 ?14 (not (or (not |?_TD!Next]_TD!vars.color[0]'|) (not |?_TD!Next]_TD!vars.tcolor'|))) (= |?_TD!Next]_TD!vars.tpos'| 0) (not (or |?active[0]| |?active[1]| |?active[2]| |?active[3]| |?active[4]| |?active[5]|)))))
 (let ((?15 (or ?3 (not (= (or ?1 ?5 ?7 ?9 ?11 ?13) ?2)))))
 (let ((?16 (or (and ?3 ?4 ?6 ?7 ?10 ?12 ?14 |?active[4]|) (and ?3 ?4 ?6 ?8 ?10 ?12 ?13 |?active[0]|) (and ?3 ?1 ?6 ?8 ?10 ?12 ?14 |?active[3]|) (and ?3 ?4 ?6 ?7 ?10 ?12 ?14 |?active[5]|) (and ?3 ?1 ?6 ?8 ?10 ?12 ?14 |?active[2]|) (and ?3 ?4 ?6 ?8 ?10 ?12 ?13 |?active[1]|) (and ?3 ?1 ?6 ?8 ?10 ?12 ?14 |?active[1]|) (and ?3 ?4 ?6 ?8 ?9 ?12 ?14 |?active[4]|) (and ?3 ?4 ?6 ?8 ?10 ?12 ?13 |?active[2]|) (and ?3 ?4 ?5 ?8 ?10 ?12 ?14 |?active[4]|) (and ?3 ?4 ?6 ?8 ?10 ?12 ?13 |?active[3]|) (and ?3 ?4 ?6 ?8 ?9 ?12 ?14 |?active[5]|) (and ?3 ?1 ?6 ?8 ?10 ?12 ?14 |?active[0]|) (and ?3 ?4 ?5 ?8 ?10 ?12 ?14 |?active[5]|) (and ?3 ?4 ?6 ?8 ?9 ?12 ?14 |?active[3]|) (and ?3 ?4 ?6 ?8 ?10 ?12 ?13 |?active[5]|) (and ?3 ?4 ?5 ?8 ?10 ?12 ?14 |?active[3]|) (and ?3 ?4 ?6 ?7 ?10 ?12 ?14 |?active[1]|) (and ?15 (not ?1) ?6 ?8 ?10 ?12 ?14 |?active[0]|) (and ?3 ?4 ?6 ?8 ?10 ?12 ?13 |?active[4]|) (and ?3 ?4 ?6 ?8 ?9 ?12 ?14 |?active[2]|) (and ?3 ?4 ?6 ?7 ?10 ?12 ?14 |?active[0]|) (and ?3 ?4 ?5 ?8 ?10 ?12 ?14 |?active[2]|) (and ?3 ?4 ?6 ?7 ?10 ?12 ?14 |?active[3]|) (and ?3 ?4 ?5 ?8 ?10 ?12 ?14 |?active[1]|) (and ?15 ?4 ?6 (not ?7) ?10 ?12 ?14 |?active[2]|) (and ?3 ?1 ?6 ?8 ?10 ?12 ?14 |?active[4]|) (and ?3 ?4 ?6 ?8 ?9 ?12 ?14 |?active[1]|) (and ?3 ?4 ?5 ?8 ?10 ?12 ?14 |?active[0]|) (and ?3 ?4 ?6 ?7 ?10 ?12 ?14 |?active[2]|) (and ?3 ?4 ?6 ?8 ?9 ?12 ?14 |?active[0]|) (and ?3 ?1 ?6 ?8 ?10 ?12 ?14 |?active[5]|) (and ?15 ?4 ?6 ?8 ?10 ?12 (not ?13) |?active[5]|) (and ?15 ?4 (not ?5) ?8 ?10 ?12 ?14 |?active[1]|) (and ?3 ?4 ?6 ?8 ?10 ?11 ?14 |?active[4]|) (and ?3 ?4 ?6 ?8 ?10 ?11 ?14 |?active[5]|) (and ?15 ?4 ?6 ?8 (not ?9) ?12 ?14 |?active[3]|) (and ?15 ?4 ?6 ?8 ?10 (not ?11) ?14 |?active[4]|) (and ?3 ?4 ?6 ?8 ?10 ?11 ?14 |?active[1]|) (and ?3 ?4 ?6 ?8 ?10 ?11 ?14 |?active[0]|) (and ?3 ?4 ?6 ?8 ?10 ?11 ?14 |?active[3]|) (and ?3 ?4 ?6 ?8 ?10 ?11 ?14 |?active[2]|))))
 (or (and ?3 ?4 ?6 ?8 ?10 ?12 ?14) ?16 ?17)))))))

(declare-const |active[0]@0| Bool)
(declare-const |active[1]@0| Bool)
(declare-const |active[2]@0| Bool)
(declare-const |active[3]@0| Bool)
(declare-const |active[4]@0| Bool)
(declare-const |active[5]@0| Bool)
(declare-const |color[0]@0| Bool)
(declare-const |color[1]@0| Bool)
(declare-const |color[2]@0| Bool)
(declare-const |color[3]@0| Bool)
(declare-const |color[4]@0| Bool)
(declare-const |color[5]@0| Bool)
(declare-const tpos@0 Int)
(declare-const tcolor@0 Bool)
(declare-const |color[0]@1| Bool)
(declare-const tpos@1 Int)
(declare-const tcolor@1 Bool)
(declare-const |color[1]@1| Bool)
(declare-const |color[2]@1| Bool)
(declare-const |color[3]@1| Bool)
(declare-const |color[4]@1| Bool)
(declare-const |color[5]@1| Bool)
(declare-const _i@step1 Int)
(declare-const |active[0]@1| Bool)
(declare-const |active[1]@1| Bool)
(declare-const |active[2]@1| Bool)
(declare-const |active[3]@1| Bool)
(declare-const |active[4]@1| Bool)
(declare-const |active[5]@1| Bool)
(declare-const _i~2@step1 Int)
(declare-const _j@step1 Int)

(define-fun |$given Inv| () Bool ($Inv |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@0 tpos@0))
(define-fun |$given PassToken| () Bool ($PassToken _i@step1 |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| |color[5]@0| |color[5]@1| tcolor@0 tcolor@1 tpos@0 tpos@1))
(define-fun |$given SendMsg| () Bool ($SendMsg _i~2@step1 _j@step1 |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1| |color[0]@0| |color[0]@1| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| |color[5]@0| |color[5]@1|))
(define-fun |$given ranges at step1| () Bool (and (<= 0 _i~2@step1 5) (<= 0 _j@step1 5)))
(define-fun |$given Deactivate| () Bool ($Deactivate _i~2@step1 |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1|))

; Obligation: Init establishes the invariant
; States: Init => Invariant
(define-fun obligation.1 () Bool (and
 (<= 0 tpos@0 5)
 ($Init tcolor@0)
 (not (and $TypeOK!1 $TypeOK!2 $TypeOK!3 $TypeOK!4 ($Inv |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@0 tpos@0)))))

; Obligation: InitiateProbe preserves TypeOK!1
; States: Invariant /\ InitiateProbe => (TypeOK!1)'
; Source: EWD840.tla:55; EWD840.tla:28
(define-fun obligation.2 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 ($InitiateProbe |color[0]@0| |color[0]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (not $TypeOK!1)))

; Obligation: InitiateProbe preserves TypeOK!2
; States: Invariant /\ InitiateProbe => (TypeOK!2)'
; Source: EWD840.tla:55; EWD840.tla:29
(define-fun obligation.3 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 ($InitiateProbe |color[0]@0| |color[0]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (not $TypeOK!2)))

; Obligation: InitiateProbe preserves TypeOK!3
; States: Invariant /\ InitiateProbe => (TypeOK!3)'
; Source: EWD840.tla:55; EWD840.tla:30
(define-fun obligation.4 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 ($InitiateProbe |color[0]@0| |color[0]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (not $TypeOK!3)))

; Obligation: InitiateProbe preserves TypeOK!4
; States: Invariant /\ InitiateProbe => (TypeOK!4)'
; Source: EWD840.tla:55; EWD840.tla:31
(define-fun obligation.5 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 ($InitiateProbe |color[0]@0| |color[0]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (not $TypeOK!4)))

; Obligation: InitiateProbe preserves Inv
; States: Invariant /\ InitiateProbe => (Inv)'
; Source: EWD840.tla:55; EWD840.tla:97
(define-fun obligation.6 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 ($InitiateProbe |color[0]@0| |color[0]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (not ($Inv |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@1| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@1 tpos@1))))

; Obligation: InitiateProbe stays within the variables' types
; States: Invariant /\ InitiateProbe => (every variable is within its type)'
; Source: EWD840.tla:55
(define-fun obligation.7 () Bool (and
 (<= 0 tpos@0 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 (not (and (not |$InitiateProbe overflows|)
 (=> ($InitiateProbe |color[0]@0| |color[0]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (<= 0 tpos@1 5))))))

; Obligation: PassToken preserves TypeOK!1
; States: Invariant /\ PassToken => (TypeOK!1)'
; Source: EWD840.tla:62; EWD840.tla:28
(define-fun obligation.8 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 (<= 1 _i@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given PassToken|
 (not $TypeOK!1)))

; Obligation: PassToken preserves TypeOK!2
; States: Invariant /\ PassToken => (TypeOK!2)'
; Source: EWD840.tla:62; EWD840.tla:29
(define-fun obligation.9 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 (<= 1 _i@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given PassToken|
 (not $TypeOK!2)))

; Obligation: PassToken preserves TypeOK!3
; States: Invariant /\ PassToken => (TypeOK!3)'
; Source: EWD840.tla:62; EWD840.tla:30
(define-fun obligation.10 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 (<= 1 _i@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given PassToken|
 (not $TypeOK!3)))

; Obligation: PassToken preserves TypeOK!4
; States: Invariant /\ PassToken => (TypeOK!4)'
; Source: EWD840.tla:62; EWD840.tla:31
(define-fun obligation.11 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 (<= 1 _i@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given PassToken|
 (not $TypeOK!4)))

; Obligation: PassToken preserves Inv
; States: Invariant /\ PassToken => (Inv)'
; Source: EWD840.tla:62; EWD840.tla:97
(define-fun obligation.12 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 (<= 1 _i@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given PassToken|
 (not ($Inv |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@1| |color[2]@1| |color[3]@1| |color[4]@1| |color[5]@1| tcolor@1 tpos@1))))

; Obligation: PassToken stays within the variables' types
; States: Invariant /\ PassToken => (every variable is within its type)'
; Source: EWD840.tla:62
(define-fun obligation.13 () Bool (and
 (<= 0 tpos@0 5)
 (<= 1 _i@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 (not (and (not |$PassToken overflows|)
 (=> ($PassToken _i@step1 |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| |color[5]@0| |color[5]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (<= 0 tpos@1 5))))))

; Obligation: SendMsg preserves TypeOK!1
; States: Invariant /\ SendMsg => (TypeOK!1)'
; Source: EWD840.tla:68; EWD840.tla:28
(define-fun obligation.14 () Bool (and
 (<= 0 tpos@0 5)
 |$given ranges at step1|
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given SendMsg|
 (not $TypeOK!1)))

; Obligation: SendMsg preserves TypeOK!2
; States: Invariant /\ SendMsg => (TypeOK!2)'
; Source: EWD840.tla:68; EWD840.tla:29
(define-fun obligation.15 () Bool (and
 (<= 0 tpos@0 5)
 |$given ranges at step1|
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given SendMsg|
 (not $TypeOK!2)))

; Obligation: SendMsg preserves TypeOK!3
; States: Invariant /\ SendMsg => (TypeOK!3)'
; Source: EWD840.tla:68; EWD840.tla:30
(define-fun obligation.16 () Bool (and
 (<= 0 tpos@0 5)
 |$given ranges at step1|
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given SendMsg|
 (not $TypeOK!3)))

; Obligation: SendMsg preserves TypeOK!4
; States: Invariant /\ SendMsg => (TypeOK!4)'
; Source: EWD840.tla:68; EWD840.tla:31
(define-fun obligation.17 () Bool (and
 (<= 0 tpos@0 5)
 |$given ranges at step1|
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given SendMsg|
 (not $TypeOK!4)))

; Obligation: SendMsg preserves Inv
; States: Invariant /\ SendMsg => (Inv)'
; Source: EWD840.tla:68; EWD840.tla:97
(define-fun obligation.18 () Bool (and
 (<= 0 tpos@0 5)
 |$given ranges at step1|
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given SendMsg|
 (not ($Inv |active[1]@1| |active[2]@1| |active[3]@1| |active[4]@1| |active[5]@1| |color[0]@1| |color[1]@1| |color[2]@1| |color[3]@1| |color[4]@1| |color[5]@1| tcolor@0 tpos@0))))

; Obligation: SendMsg stays within the variables' types
; States: Invariant /\ SendMsg => (every variable is within its type)'
; Source: EWD840.tla:68
(define-fun obligation.19 () Bool (and
 (<= 0 tpos@0 5)
 |$given ranges at step1|
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 (not (and (not |$SendMsg overflows|)
 (=> ($SendMsg _i~2@step1 _j@step1 |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1| |color[0]@0| |color[0]@1| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| |color[5]@0| |color[5]@1|)
 true)))))

; Obligation: Deactivate preserves TypeOK!1
; States: Invariant /\ Deactivate => (TypeOK!1)'
; Source: EWD840.tla:75; EWD840.tla:28
(define-fun obligation.20 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 _i~2@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given Deactivate|
 (not $TypeOK!1)))

; Obligation: Deactivate preserves TypeOK!2
; States: Invariant /\ Deactivate => (TypeOK!2)'
; Source: EWD840.tla:75; EWD840.tla:29
(define-fun obligation.21 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 _i~2@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given Deactivate|
 (not $TypeOK!2)))

; Obligation: Deactivate preserves TypeOK!3
; States: Invariant /\ Deactivate => (TypeOK!3)'
; Source: EWD840.tla:75; EWD840.tla:30
(define-fun obligation.22 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 _i~2@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given Deactivate|
 (not $TypeOK!3)))

; Obligation: Deactivate preserves TypeOK!4
; States: Invariant /\ Deactivate => (TypeOK!4)'
; Source: EWD840.tla:75; EWD840.tla:31
(define-fun obligation.23 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 _i~2@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given Deactivate|
 (not $TypeOK!4)))

; Obligation: Deactivate preserves Inv
; States: Invariant /\ Deactivate => (Inv)'
; Source: EWD840.tla:75; EWD840.tla:97
(define-fun obligation.24 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 _i~2@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given Deactivate|
 (not ($Inv |active[1]@1| |active[2]@1| |active[3]@1| |active[4]@1| |active[5]@1| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@0 tpos@0))))

; Obligation: Deactivate stays within the variables' types
; States: Invariant /\ Deactivate => (every variable is within its type)'
; Source: EWD840.tla:75
(define-fun obligation.25 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 _i~2@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 (not (and (not |$Deactivate overflows|)
 (=> ($Deactivate _i~2@step1 |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1|)
 true)))))

; Obligation: Init satisfies TD!Init
; States: Init => TD!Init
; Source: SyncTerminationDetection.tla:14
(define-fun obligation.26 () Bool (and
 (<= 0 tpos@0 5)
 ($Init tcolor@0)
 (not ($TD!Init |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| tcolor@0 tpos@0))))

; Obligation: InitiateProbe satisfies [TD!Next]_TD!vars
; States: Invariant /\ InitiateProbe => [TD!Next]_TD!vars
; Source: EWD840.tla:55; SyncTerminationDetection.tla:34
(define-fun obligation.27 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 ($InitiateProbe |color[0]@0| |color[0]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (not (|$_TD!Next]_TD!vars| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@1| tcolor@1 tpos@1 |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| tcolor@0 tpos@0))))

; Obligation: PassToken satisfies [TD!Next]_TD!vars
; States: Invariant /\ PassToken => [TD!Next]_TD!vars
; Source: EWD840.tla:62; SyncTerminationDetection.tla:34
(define-fun obligation.28 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 (<= 1 _i@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given PassToken|
 (not (|$_TD!Next]_TD!vars| |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| tcolor@1 tpos@1 |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| tcolor@0 tpos@0))))

; Obligation: SendMsg satisfies [TD!Next]_TD!vars
; States: Invariant /\ SendMsg => [TD!Next]_TD!vars
; Source: EWD840.tla:68; SyncTerminationDetection.tla:34
(define-fun obligation.29 () Bool (and
 (<= 0 tpos@0 5)
 |$given ranges at step1|
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given SendMsg|
 (not (|$_TD!Next]_TD!vars| |active[0]@1| |active[1]@1| |active[2]@1| |active[3]@1| |active[4]@1| |active[5]@1| |color[0]@1| tcolor@0 tpos@0 |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| tcolor@0 tpos@0))))

; Obligation: Deactivate satisfies [TD!Next]_TD!vars
; States: Invariant /\ Deactivate => [TD!Next]_TD!vars
; Source: EWD840.tla:75; SyncTerminationDetection.tla:34
(define-fun obligation.30 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 _i~2@step1 5)
 $TypeOK!1
 $TypeOK!2
 $TypeOK!3
 $TypeOK!4
 |$given Inv|
 |$given Deactivate|
 (not (|$_TD!Next]_TD!vars| |active[0]@1| |active[1]@1| |active[2]@1| |active[3]@1| |active[4]@1| |active[5]@1| |color[0]@0| tcolor@0 tpos@0 |active[0]@0| |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| tcolor@0 tpos@0))))

; Some obligation is false.
(assert (or false
 obligation.1
 obligation.2
 obligation.3
 obligation.4
 obligation.5
 obligation.6
 obligation.7
 obligation.8
 obligation.9
 obligation.10
 obligation.11
 obligation.12
 obligation.13
 obligation.14
 obligation.15
 obligation.16
 obligation.17
 obligation.18
 obligation.19
 obligation.20
 obligation.21
 obligation.22
 obligation.23
 obligation.24
 obligation.25
 obligation.26
 obligation.27
 obligation.28
 obligation.29
 obligation.30))
(check-sat)
