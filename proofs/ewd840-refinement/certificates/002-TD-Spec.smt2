; Model: EWD840.tla; N = 6
; Configuration: EWD840.cfg
; Specification: Spec
; Each obligation below says that it has a counterexample. All are proved if this is unsatisfiable.

(set-logic QF_LIA)

(define-fun $Init ((?tcolor Bool)) Bool
 (not ?tcolor))

(define-fun $Invariant ((|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[0]| Bool) (|?color[1]| Bool) (|?color[2]| Bool) (|?color[3]| Bool) (|?color[4]| Bool) (|?color[5]| Bool) (?tcolor Bool) (?tpos Int)) Bool
 (let ((?1 |?color[5]|))
 (let ((?2 (ite (<= ?tpos 3) (or (not ?tcolor) (ite |?color[0]| (ite |?color[1]| (ite |?color[2]| (ite |?color[3]| (and (not |?active[4]|) (not |?active[5]|) |?color[4]| ?1) ?1) ?1) ?1) ?1)) (or (not ?tcolor) (= ?tpos 5) (ite |?color[0]| (ite |?color[1]| (ite |?color[2]| (ite |?color[3]| (ite |?color[4]| (and (not |?active[5]|) ?1) ?1) ?1) ?1) ?1) ?1)))))
 (let ((?3 (ite (<= ?tpos 1) (or (not ?tcolor) (ite |?color[0]| (ite |?color[1]| (and (not |?active[2]|) (not |?active[3]|) (not |?active[4]|) (not |?active[5]|) |?color[2]| |?color[3]| |?color[4]| ?1) ?1) ?1)) (ite (<= ?tpos 2) (or (not ?tcolor) (ite |?color[0]| (ite |?color[1]| (ite |?color[2]| (and (not |?active[3]|) (not |?active[4]|) (not |?active[5]|) |?color[3]| |?color[4]| ?1) ?1) ?1) ?1)) ?2))))
 (ite (= ?tpos 0) (or (not ?tcolor) (ite |?color[0]| (and (not |?active[1]|) (and (not |?active[2]|) (not |?active[3]|) (not |?active[4]|) (not |?active[5]|) |?color[1]| |?color[2]| |?color[3]| |?color[4]| ?1)) ?1)) ?3)))))

(define-fun $InitiateProbe ((|?color[0]| Bool) (|?color[0]'| Bool) (?tcolor Bool) (|?tcolor'| Bool) (?tpos Int) (|?tpos'| Int)) Bool
 (and (or (not ?tcolor) (not |?color[0]|)) (= ?tpos 0) |?color[0]'| |?tcolor'| (= |?tpos'| 5)))

(define-fun |$InitiateProbe overflows| () Bool
 false)

(define-fun $PassToken ((|?active[1]| Bool) (|?active[2]| Bool) (|?active[3]| Bool) (|?active[4]| Bool) (|?active[5]| Bool) (|?color[1]| Bool) (|?color[1]'| Bool) (|?color[2]| Bool) (|?color[2]'| Bool) (|?color[3]| Bool) (|?color[3]'| Bool) (|?color[4]| Bool) (|?color[4]'| Bool) (|?color[5]| Bool) (|?color[5]'| Bool) (?tcolor Bool) (|?tcolor'| Bool) (?tpos Int) (|?tpos'| Int)) Bool
 (let ((?1 (and (= (and ?tcolor |?color[5]|) |?tcolor'|) (or (not ?tcolor) (not |?active[5]|) (not |?color[5]|)) (= ?tpos 5) (= |?color[1]'| |?color[1]|) (= |?color[2]'| |?color[2]|) (= |?color[3]'| |?color[3]|) (= |?color[4]'| |?color[4]|) |?color[5]'| (= |?tpos'| 4)))
  (?2 (and (or (not ?tcolor) (not |?active[2]|) (not |?color[2]|)) (= (and ?tcolor |?color[2]|) |?tcolor'|) (= ?tpos 2) (= |?color[1]'| |?color[1]|) |?color[2]'| (= |?color[3]'| |?color[3]|) (= |?color[4]'| |?color[4]|) (= |?color[5]'| |?color[5]|) (= |?tpos'| 1)))
  (?3 (and (= (and ?tcolor |?color[4]|) |?tcolor'|) (or (not ?tcolor) (not |?active[4]|) (not |?color[4]|)) (= ?tpos 4) (= |?color[1]'| |?color[1]|) (= |?color[2]'| |?color[2]|) (= |?color[3]'| |?color[3]|) |?color[4]'| (= |?color[5]'| |?color[5]|) (= |?tpos'| 3)))
  (?4 (and (= (and ?tcolor |?color[3]|) |?tcolor'|) (or (not ?tcolor) (not |?active[3]|) (not |?color[3]|)) (= ?tpos 3) (= |?color[1]'| |?color[1]|) (= |?color[2]'| |?color[2]|) |?color[3]'| (= |?color[4]'| |?color[4]|) (= |?color[5]'| |?color[5]|) (= |?tpos'| 2)))
  (?5 (and (or (not ?tcolor) (not |?active[1]|) (not |?color[1]|)) (= (and ?tcolor |?color[1]|) |?tcolor'|) (= ?tpos 1) |?color[1]'| (= |?color[2]'| |?color[2]|) (= |?color[3]'| |?color[3]|) (= |?color[4]'| |?color[4]|) (= |?color[5]'| |?color[5]|) (= |?tpos'| 0))))
 (or ?1 ?2 ?3 ?4 ?5)))

(define-fun |$PassToken overflows| () Bool
 false)

(define-fun $SendMsg ((|?active[0]| Bool) (|?active[0]'| Bool) (|?active[1]| Bool) (|?active[1]'| Bool) (|?active[2]| Bool) (|?active[2]'| Bool) (|?active[3]| Bool) (|?active[3]'| Bool) (|?active[4]| Bool) (|?active[4]'| Bool) (|?active[5]| Bool) (|?active[5]'| Bool) (|?color[0]| Bool) (|?color[0]'| Bool) (|?color[1]| Bool) (|?color[1]'| Bool) (|?color[2]| Bool) (|?color[2]'| Bool) (|?color[3]| Bool) (|?color[3]'| Bool) (|?color[4]| Bool) (|?color[4]'| Bool)) Bool
 (let ((?1 (= |?active[0]'| |?active[0]|))
  (?2 (= |?active[1]'| |?active[1]|))
  (?3 (= |?active[2]'| |?active[2]|))
  (?4 (= |?active[3]'| |?active[3]|))
  (?5 (= |?active[4]'| |?active[4]|))
  (?6 (= |?color[1]'| |?color[1]|))
  (?7 (= |?color[2]'| |?color[2]|))
  (?8 (= |?color[3]'| |?color[3]|))
  (?9 (= |?color[4]'| |?color[4]|))
  (?10 (= |?active[5]'| |?active[5]|))
  (?11 (= |?color[0]'| |?color[0]|)))
 (or (and ?1 |?active[0]| ?2 ?3 ?4 ?5 |?active[5]'| (not |?color[0]'|) ?6 ?7 ?8 ?9) (and ?1 ?2 |?active[2]'| ?4 ?5 |?active[4]| ?10 ?11 ?6 ?7 ?8 ?9) (and ?1 ?2 ?3 ?4 |?active[3]| |?active[4]'| ?10 ?11 ?6 ?7 (not |?color[3]'|) ?9) (and ?1 |?active[1]'| ?3 ?4 |?active[3]| ?5 ?10 ?11 ?6 ?7 ?8 ?9) (and ?1 |?active[0]| ?2 |?active[2]'| ?4 ?5 ?10 (not |?color[0]'|) ?6 ?7 ?8 ?9) (and ?1 ?2 ?3 |?active[2]| ?4 ?5 |?active[5]'| ?11 ?6 (not |?color[2]'|) ?8 ?9) (and ?1 ?2 |?active[1]| ?3 ?4 |?active[4]'| ?10 ?11 (not |?color[1]'|) ?7 ?8 ?9) (and |?active[0]'| ?2 ?3 |?active[2]| ?4 ?5 ?10 ?11 ?6 ?7 ?8 ?9) (and ?1 ?2 |?active[1]| |?active[2]'| ?4 ?5 ?10 ?11 (not |?color[1]'|) ?7 ?8 ?9) (and ?1 ?2 ?3 ?4 |?active[3]| ?5 |?active[5]'| ?11 ?6 ?7 (not |?color[3]'|) ?9) (and ?1 ?2 ?3 ?4 |?active[4]'| ?10 |?active[5]| ?11 ?6 ?7 ?8 ?9) (and ?1 |?active[0]| ?2 ?3 ?4 |?active[4]'| ?10 (not |?color[0]'|) ?6 ?7 ?8 ?9) (and |?active[0]'| ?2 ?3 ?4 ?5 |?active[4]| ?10 ?11 ?6 ?7 ?8 ?9) (and ?1 |?active[1]'| ?3 ?4 ?5 ?10 |?active[5]| ?11 ?6 ?7 ?8 ?9) (and ?1 ?2 |?active[1]| ?3 ?4 ?5 |?active[5]'| ?11 (not |?color[1]'|) ?7 ?8 ?9) (and ?1 ?2 ?3 |?active[2]| ?4 |?active[4]'| ?10 ?11 ?6 (not |?color[2]'|) ?8 ?9) (and ?1 ?2 ?3 |?active[3]'| ?5 ?10 |?active[5]| ?11 ?6 ?7 ?8 ?9) (and ?1 ?2 ?3 ?4 ?5 |?active[4]| |?active[5]'| ?11 ?6 ?7 ?8 (not |?color[4]'|)) (and |?active[0]'| ?2 |?active[1]| ?3 ?4 ?5 ?10 ?11 ?6 ?7 ?8 ?9) (and ?1 ?2 |?active[2]'| ?4 |?active[3]| ?5 ?10 ?11 ?6 ?7 ?8 ?9) (and ?1 ?2 |?active[1]| ?3 |?active[3]'| ?5 ?10 ?11 (not |?color[1]'|) ?7 ?8 ?9) (and ?1 ?2 ?3 |?active[3]'| ?5 |?active[4]| ?10 ?11 ?6 ?7 ?8 ?9) (and ?1 |?active[1]'| ?3 ?4 ?5 |?active[4]| ?10 ?11 ?6 ?7 ?8 ?9) (and |?active[0]'| ?2 ?3 ?4 ?5 ?10 |?active[5]| ?11 ?6 ?7 ?8 ?9) (and ?1 |?active[1]'| ?3 |?active[2]| ?4 ?5 ?10 ?11 ?6 ?7 ?8 ?9) (and ?1 ?2 ?3 |?active[2]| |?active[3]'| ?5 ?10 ?11 ?6 (not |?color[2]'|) ?8 ?9) (and ?1 |?active[0]| ?2 ?3 |?active[3]'| ?5 ?10 (not |?color[0]'|) ?6 ?7 ?8 ?9) (and ?1 |?active[0]| |?active[1]'| ?3 ?4 ?5 ?10 (not |?color[0]'|) ?6 ?7 ?8 ?9) (and |?active[0]'| ?2 ?3 ?4 |?active[3]| ?5 ?10 ?11 ?6 ?7 ?8 ?9) (and ?1 ?2 |?active[2]'| ?4 ?5 ?10 |?active[5]| ?11 ?6 ?7 ?8 ?9))))

(define-fun |$SendMsg overflows| () Bool
 false)

(define-fun $Deactivate ((|?active[0]| Bool) (|?active[0]'| Bool) (|?active[1]| Bool) (|?active[1]'| Bool) (|?active[2]| Bool) (|?active[2]'| Bool) (|?active[3]| Bool) (|?active[3]'| Bool) (|?active[4]| Bool) (|?active[4]'| Bool) (|?active[5]| Bool) (|?active[5]'| Bool)) Bool
 (or (and (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (not |?active[5]'|) |?active[5]|) (and (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (not |?active[4]'|) |?active[4]| (= |?active[5]'| |?active[5]|)) (and (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (not |?active[3]'|) |?active[3]| (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|)) (and (= |?active[0]'| |?active[0]|) (not |?active[1]'|) |?active[1]| (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|)) (and (not |?active[0]'|) |?active[0]| (= |?active[1]'| |?active[1]|) (= |?active[2]'| |?active[2]|) (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|)) (and (= |?active[0]'| |?active[0]|) (= |?active[1]'| |?active[1]|) (not |?active[2]'|) |?active[2]| (= |?active[3]'| |?active[3]|) (= |?active[4]'| |?active[4]|) (= |?active[5]'| |?active[5]|))))

(define-fun |$Deactivate overflows| () Bool
 false)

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
(declare-const |active[0]@1| Bool)
(declare-const |active[1]@1| Bool)
(declare-const |active[2]@1| Bool)
(declare-const |active[3]@1| Bool)
(declare-const |active[4]@1| Bool)
(declare-const |active[5]@1| Bool)

(define-fun |$given Invariant| () Bool ($Invariant |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@0 tpos@0))
(define-fun |$given PassToken| () Bool ($PassToken |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| |color[5]@0| |color[5]@1| tcolor@0 tcolor@1 tpos@0 tpos@1))
(define-fun |$given SendMsg| () Bool ($SendMsg |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1| |color[0]@0| |color[0]@1| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1|))
(define-fun |$given Deactivate| () Bool ($Deactivate |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1|))

; Obligation: Init establishes the invariant
; States: Init => Invariant
(define-fun obligation.1 () Bool (and
 (<= 0 tpos@0 5)
 ($Init tcolor@0)
 (not ($Invariant |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@0 tpos@0))))

; Obligation: InitiateProbe preserves Invariant
; States: Invariant /\ InitiateProbe => (Invariant)'
; Source: EWD840.tla:55
(define-fun obligation.2 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 |$given Invariant|
 ($InitiateProbe |color[0]@0| |color[0]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (not ($Invariant |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@1| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@1 tpos@1))))

; Obligation: InitiateProbe stays within the variables' types
; States: Invariant /\ InitiateProbe => (every variable is within its type)'
; Source: EWD840.tla:55
(define-fun obligation.3 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 (not (and (not |$InitiateProbe overflows|)
 (=> ($InitiateProbe |color[0]@0| |color[0]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (<= 0 tpos@1 5))))))

; Obligation: PassToken preserves Invariant
; States: Invariant /\ PassToken => (Invariant)'
; Source: EWD840.tla:62
(define-fun obligation.4 () Bool (and
 (<= 0 tpos@0 5)
 (<= 0 tpos@1 5)
 |$given Invariant|
 |$given PassToken|
 (not ($Invariant |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[0]@0| |color[1]@1| |color[2]@1| |color[3]@1| |color[4]@1| |color[5]@1| tcolor@1 tpos@1))))

; Obligation: PassToken stays within the variables' types
; States: Invariant /\ PassToken => (every variable is within its type)'
; Source: EWD840.tla:62
(define-fun obligation.5 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 (not (and (not |$PassToken overflows|)
 (=> ($PassToken |active[1]@0| |active[2]@0| |active[3]@0| |active[4]@0| |active[5]@0| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1| |color[5]@0| |color[5]@1| tcolor@0 tcolor@1 tpos@0 tpos@1)
 (<= 0 tpos@1 5))))))

; Obligation: SendMsg preserves Invariant
; States: Invariant /\ SendMsg => (Invariant)'
; Source: EWD840.tla:68
(define-fun obligation.6 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 |$given SendMsg|
 (not ($Invariant |active[1]@1| |active[2]@1| |active[3]@1| |active[4]@1| |active[5]@1| |color[0]@1| |color[1]@1| |color[2]@1| |color[3]@1| |color[4]@1| |color[5]@0| tcolor@0 tpos@0))))

; Obligation: SendMsg stays within the variables' types
; States: Invariant /\ SendMsg => (every variable is within its type)'
; Source: EWD840.tla:68
(define-fun obligation.7 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 (not (and (not |$SendMsg overflows|)
 (=> ($SendMsg |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1| |color[0]@0| |color[0]@1| |color[1]@0| |color[1]@1| |color[2]@0| |color[2]@1| |color[3]@0| |color[3]@1| |color[4]@0| |color[4]@1|)
 true)))))

; Obligation: Deactivate preserves Invariant
; States: Invariant /\ Deactivate => (Invariant)'
; Source: EWD840.tla:75
(define-fun obligation.8 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 |$given Deactivate|
 (not ($Invariant |active[1]@1| |active[2]@1| |active[3]@1| |active[4]@1| |active[5]@1| |color[0]@0| |color[1]@0| |color[2]@0| |color[3]@0| |color[4]@0| |color[5]@0| tcolor@0 tpos@0))))

; Obligation: Deactivate stays within the variables' types
; States: Invariant /\ Deactivate => (every variable is within its type)'
; Source: EWD840.tla:75
(define-fun obligation.9 () Bool (and
 (<= 0 tpos@0 5)
 |$given Invariant|
 (not (and (not |$Deactivate overflows|)
 (=> ($Deactivate |active[0]@0| |active[0]@1| |active[1]@0| |active[1]@1| |active[2]@0| |active[2]@1| |active[3]@0| |active[3]@1| |active[4]@0| |active[4]@1| |active[5]@0| |active[5]@1|)
 true)))))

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
 obligation.9))
(check-sat)
